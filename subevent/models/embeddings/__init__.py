"""Event embeddings (subevent paper, section 8.1): a BiLSTM phrase encoder trained as TransE."""

from subevent import assets, process

# Importing PyKEEN creates its data folders, by default in the user's home. A user's own program keeps that default.
process.set_default_variable("PYKEEN_HOME", str(assets.cache_folder() / "pykeen"))
