"""Fine-tuning with LoRA. Only `encoder`, `fit` and `trainer` need the extra `tune`."""
