"""The 100 open-ended queries that the leakage paper calls Infinite Chats."""

from geoeval.datasets.prompt_set import PromptSet


class InfiniteChats(PromptSet):
    name = "infinite-chats"
    id_prefix = "ic"
    source = (
        "100 open-ended queries from Jiang et al., Artificial Hivemind; "
        "liweijiang/infinite-chats-eval on Hugging Face"
    )
    licence = "not confirmed: read the data set's page before you pass the prompts on"
    urls = (
        "https://huggingface.co/datasets/liweijiang/infinite-chats-eval/resolve/"
        "e6177df454f82f6f0ed140d74b8b4844264b40fe/data/train-00000-of-00001.parquet",
    )
