"""What scoring and translation both need: sentences, words, languages and the pretrained encoder."""
