"""Event embeddings (subevent paper, section 8.1): a BiLSTM phrase encoder trained as TransE."""
