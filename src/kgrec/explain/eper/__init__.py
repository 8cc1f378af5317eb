"""EPER: a transformer that learns from reviews what a person might say of an item.

The model, its training and its metrics need only torch, numpy and safetensors.
"""
