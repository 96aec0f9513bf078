"""How good a model is: metrics, benchmarks, and the cards of stored models."""
