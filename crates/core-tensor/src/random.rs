//! NumPy's, Python's and PyTorch's random streams, bit for bit.
