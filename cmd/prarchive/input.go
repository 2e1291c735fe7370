package main

import (
	"errors"
	"io/fs"
	"os"

	"github.com/prarchive/prarchive/scrape/decode"
)

// readText reads a small text file, however it was saved.
func readText(path string, limit int) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := decode.ReadText(file, limit)
	return string(text), err
}

func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
