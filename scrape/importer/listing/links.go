package listing

import (
	"regexp"
	"strings"
	"time"

	"github.com/prarchive/prarchive/scrape/target"
	"github.com/prarchive/prarchive/store/model"
)

// entry is one link of the page.
type entry struct {
	target.Link
	text, address string
}

// entries reads both layouts: "| text | url |", whose text may span lines, and the text glued to its URL.
func entries(listing string) []entry {
	lines := strings.FieldsFunc(listing, func(r rune) bool { return r == '\n' || r == '\r' })
	table := isTable(lines)
	var found []entry
	var pending []string
	for _, line := range lines {
		line, closed := strings.CutSuffix(strings.TrimSpace(line), "|")
		// The last address counts, since a link's text can be one too.
		at := max(strings.LastIndex(line, "https://"), strings.LastIndex(line, "http://"))
		if at < 0 || table && !closed {
			pending = append(pending, line)
			if closed || !table {
				pending = nil
			}
			continue
		}
		text := strings.Join(strings.Fields(strings.Join(append(pending, line[:at]), " ")), " ")
		if table {
			text = strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(text, "|"), "|"))
		}
		address := strings.TrimSpace(line[at:])
		found, pending = append(found, entry{target.ParseLink(address), text, address}), nil
	}
	return found
}

func isTable(lines []string) bool {
	balance := 0
	for _, line := range lines {
		switch {
		case !strings.Contains(line, "://"):
		case strings.HasSuffix(strings.TrimSpace(line), "|"):
			balance++
		default:
			balance--
		}
	}
	return balance > 0
}

var datePattern = regexp.MustCompile(`^([A-Z][a-z]{2})[a-z]* (\d{1,2}), (\d{4})( \d\d:\d\d)?$`)

// date reads "Feb 20, 2026" or "February 20, 2026 06:15" as 2026-02-20 or 2026-02-20T06:15, and anything else as "".
func (e entry) date() string {
	match := datePattern.FindStringSubmatch(e.text)
	if match == nil {
		return ""
	}
	day, err := time.Parse("Jan 2 2006", match[1]+" "+match[2]+" "+match[3])
	if err != nil {
		return ""
	}
	return day.Format(time.DateOnly) + strings.Replace(match[4], " ", "T", 1)
}

// account reads a link that names an account, as opposed to its avatar.
func (e entry) account() (model.Account, bool) {
	account, ok := e.Account(e.text)
	return account, ok && e.text != "" &&
		(strings.EqualFold(strings.TrimSuffix(account.Name(), "[bot]"), e.text) || account.Type != "")
}

// reload reports whether this is the link in a hidden error message. Every comment ends with one, so it marks where a
// text ends.
func (e entry) reload() bool { return e.text == "Please reload this page" }
