"""Event embeddings (subevent paper, section 8.1): a BiLSTM phrase encoder trained as TransE."""

from subevent import assets, process
from subevent.models.common.hub import errors_only

# Importing PyKEEN creates its data folders, by default in the user's home. A user's own program keeps that default.
process.set_default_variable("PYKEEN_HOME", str(assets.cache_folder() / "pykeen"))

with errors_only("pykeen"):  # its import turns its own log up, which would fill that of a user's program
    import pykeen  # noqa: F401
