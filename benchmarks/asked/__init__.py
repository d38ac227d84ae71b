"""Questions as people ask them, beside passage BM25 and an embedding hybrid."""
