"""Examples to DGL graphs, ids and batches."""
