"""Prints the best tokens a second that Python's onnxruntime reaches on a model and a file of JSON strings.

It tries one-thread calls side by side and all threads in one call on a sample, then times the winner on every text.
"""
import json
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy
import onnxruntime
import tokenizers

weights, tokenizer_file, max_tokens, texts_file = sys.argv[1:]
tokenizer = tokenizers.Tokenizer.from_file(tokenizer_file)
tokenizer.no_padding()
tokenizer.enable_truncation(int(max_tokens))
with open(texts_file, encoding="utf-8") as lines:
    texts = [json.loads(line) for line in lines]


def speed(callers, threads, sample):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(weights, options)

    def embed(text):
        ids = numpy.array([tokenizer.encode(text).ids], dtype=numpy.int64)
        feed = {"input_ids": ids, "attention_mask": numpy.ones_like(ids), "token_type_ids": numpy.zeros_like(ids)}
        session.run(None, feed)[0].mean(axis=1)
        return ids.size

    start = time.perf_counter()
    with ThreadPoolExecutor(callers) as pool:
        tokens = sum(pool.map(embed, sample))
    return tokens / (time.perf_counter() - start)


cores = os.cpu_count()
best = max([(cores, 1), (1, cores)], key=lambda setup: speed(*setup, texts[::20]))
print(speed(*best, texts))
