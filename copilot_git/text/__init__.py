"""English text: words, stems, sentences, phrase matching, polarity and word lists."""
