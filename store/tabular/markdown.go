package tabular

import (
	"strings"
)

var markdownEscapes = strings.NewReplacer(
	`\`, `\\`, "|", `\|`, "`", "\\`", "*", `\*`, "[", `\[`, "]", `\]`, "~", `\~`, "$", `\$`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;", "\n", "<br>", "\t", " ")

// MarkdownText escapes a text so that Markdown shows it as it is, within one line.
func MarkdownText(text string) string {
	words := strings.Split(markdownEscapes.Replace(Printable(text)), " ")
	for i, word := range words {
		// An underscore between letters is no emphasis, and most here are in names such as merged_at.
		if strings.Contains(word, "_") && !plainName(word) {
			words[i] = strings.ReplaceAll(word, "_", `\_`)
		}
	}
	return strings.Join(words, " ")
}

func plainName(word string) bool {
	return strings.Trim(word, "_") == word &&
		strings.Trim(strings.ToLower(word), "abcdefghijklmnopqrstuvwxyz0123456789_") == ""
}

type markdownWriter struct{ buffer }

func (w *markdownWriter) Header(columns []string) error {
	if err := w.Row(asValues(columns)); err != nil {
		return err
	}
	return w.end("|" + strings.Repeat(" --- |", len(columns)) + "\n")
}

func (w *markdownWriter) Row(values []Value) error {
	for _, value := range values {
		w.put("| " + MarkdownText(Text(value)) + " ")
	}
	return w.end("|\n")
}
