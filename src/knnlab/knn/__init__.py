"""The arithmetic of k-NN: arrays in, arrays out."""
