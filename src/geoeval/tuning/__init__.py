"""Fine-tuning with LoRA. Only `encoding`, `fitting` and `trainer` need the extra `tune`."""
