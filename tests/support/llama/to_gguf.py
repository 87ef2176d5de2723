"""Downloads a Llama-architecture model with bf16 weights and writes it as an f16 GGUF.

usage: to_gguf.py MODEL OUT.gguf. It runs in a venv of its own, and needs no torch.
"""

import json
import sys
import tempfile
from pathlib import Path

import gguf
import huggingface_hub
import numpy as np


def add_shape(writer, config):
    heads = config["num_attention_heads"]
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_F16)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(float(config["rope_theta"]))
    writer.add_rope_dimension_count(config["hidden_size"] // heads)


def add_tokenizer(writer, config, tokenizer):
    vocabulary = tokenizer["model"]["vocab"]
    special = {token["id"] for token in tokenizer["added_tokens"]}
    kinds = gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(sorted(vocabulary, key=vocabulary.get))
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_token_types(
        [kinds.CONTROL if id_ in special else kinds.NORMAL for id_ in range(len(vocabulary))]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def add_tensors(writer, config, safetensors):
    data_start = 8 + int.from_bytes(safetensors[:8], "little")
    tensors = json.loads(safetensors[8:data_start])
    tensors.pop("__metadata__", None)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotated = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, tensor in tensors.items():
        assert tensor["dtype"] == "BF16"
        start, end = (data_start + offset for offset in tensor["data_offsets"])
        upper_halves = np.frombuffer(safetensors[start:end], "<u2").astype("<u4")
        values = (upper_halves << 16).view("<f4").reshape(tensor["shape"])
        if heads := rotated.get(name.split(".")[-2]):  # ggml lays RoPE pairs side by side
            paired = values.reshape(heads, 2, -1, values.shape[1]).swapaxes(1, 2)
            values = paired.reshape(values.shape)
        writer.add_tensor(
            names.get_name(name, try_suffixes=(".weight",)),
            values.astype("<f2") if values.ndim == 2 else values,
        )


def main(model, output):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = ["config.json", "tokenizer.json", "model.safetensors"]
        for file in files:
            huggingface_hub.hf_hub_download(model, file, local_dir=folder)
        config, tokenizer = (json.loads((folder / file).read_bytes()) for file in files[:2])
        writer = gguf.GGUFWriter(output, "llama")
        add_shape(writer, config)
        add_tokenizer(writer, config, tokenizer)
        add_tensors(writer, config, (folder / files[2]).read_bytes())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


main(*sys.argv[1:])
