data:
  points: 256
  train_fields: 8
queries:
  per_epoch: 100
  seed: 42
model:
  fourier_order: 4
optimiser:
  lr: 1e-3  # text to PyYAML, which wants 1.0e-3
