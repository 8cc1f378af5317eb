"""node2vec (Grover and Leskovec, 2016) in numba. Only training imports it."""
