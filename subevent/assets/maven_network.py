"""Translating the usual variables for proxies and certificates, which Maven ignores, into its own forms."""

import os
import ssl
import struct
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

_JKS_MAGIC = 0xFEEDFEED
_TRUSTED_CERTIFICATE = 2


def proxy_variables() -> dict[str, str]:
    """Return the proxy URL for `https` and for `http`, where the environment names one."""
    found = {scheme: _variable(f"{scheme}_proxy") or _variable("all_proxy") for scheme in ("https", "http")}
    return {scheme: url if "://" in url else f"http://{url}" for scheme, url in found.items() if url}


def _variable(name: str) -> str:
    return os.environ.get(name) or os.environ.get(name.upper(), "")


def add_proxies(settings: ElementTree.Element, proxies: dict[str, str]) -> dict[str, str]:
    """Add proxies to Maven's settings. Those that the user has set come first.

    Returns the environment variables that the settings refer to, so that no password is written to a file.
    """
    hosts = [host.lstrip("*.") or "*" for host in _variable("no_proxy").replace(",", " ").split()]
    section = settings.find("proxies")
    if section is None:
        section = ElementTree.SubElement(settings, "proxies")
    variables = {}
    for scheme, address in proxies.items():
        url = urlsplit(address)
        fields = {
            "id": f"subevent-{scheme}",
            "protocol": scheme,
            "host": url.hostname,
            "port": str(url.port or 80),
            "nonProxyHosts": "|".join(f"{host}|*.{host}" for host in hosts),
        }
        for field, secret in (("username", url.username), ("password", url.password)):
            if secret:
                variable = f"SUBEVENT_{scheme}_{field}".upper()
                variables[variable], fields[field] = unquote(secret), f"${{env.{variable}}}"
        proxy = ElementTree.SubElement(section, "proxy")
        for field, value in fields.items():
            ElementTree.SubElement(proxy, field).text = value
    return variables


def trust_store(certificate_file: str) -> bytes:
    """Return the authorities of a PEM file as a Java key store (JKS, version 2), since Java reads no PEM.

    The store has no closing digest, which Java reads only when it is given a password.
    """

    def text(value: str) -> bytes:
        return struct.pack(">H", len(value)) + value.encode()

    certificates = ssl.create_default_context(cafile=certificate_file).get_ca_certs(binary_form=True)
    entries = (
        struct.pack(">I", _TRUSTED_CERTIFICATE) + text(str(number)) + bytes(8) + text("X.509")
        + struct.pack(">I", len(certificate)) + certificate
        for number, certificate in enumerate(certificates)
    )  # fmt: skip
    return struct.pack(">III", _JKS_MAGIC, 2, len(certificates)) + b"".join(entries)
