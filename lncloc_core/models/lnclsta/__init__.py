"""LncLSTA: convolution and pooling, long-short attention beside a BiLSTM, and a TextCNN."""
