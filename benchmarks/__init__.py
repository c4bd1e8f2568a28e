"""Speed, as ratios to a peer measured in the same run. Run them with `python -m benchmarks`."""
