"""Reading the page that `view` writes, without a browser."""

import json

from lxml import html


def texts(path, xpath):
    return [each.text_content() for each in html.parse(path).xpath(xpath)]


def listed(path):
    """The names of the steps, or of the pairs that stand in for them."""
    return texts(path, "//summary//b")


def graphs(path):
    return json.loads(texts(path, "//script[@id='graphs']")[0])
