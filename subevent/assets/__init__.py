"""Models and programs: downloaded on first use into one user cache, and used offline afterwards.

Packages are asked for by name through their registries' own clients, so users' mirrors apply.
"""

from subevent.assets.cache import cache_folder, cached, is_cached
from subevent.assets.conda import SPACY_MODEL_VERSION, download_spacy_model, spacy_model
from subevent.assets.jvm import java
from subevent.assets.maven import download_jars

__all__ = [
    "SPACY_MODEL_VERSION",
    "cache_folder",
    "cached",
    "download_jars",
    "download_spacy_model",
    "is_cached",
    "java",
    "spacy_model",
]
