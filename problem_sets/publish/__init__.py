"""Running the notebooks, and making handouts, workbooks and the index from them."""
