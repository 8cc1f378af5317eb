"""Running training and batches on a Dask cluster."""
