"""Turn a lecture into its products. Each has a folder."""
