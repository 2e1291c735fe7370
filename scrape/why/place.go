package why

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/prarchive/prarchive/scrape/git"
)

// ErrPlace marks a place that cannot be understood.
var ErrPlace = errors.New("give PATH, PATH:LINE, PATH:LINE-LINE, PATH:FUNCTION or a file's address on GitHub")

// Place is some code as a user names it.
type Place struct {
	Path string
	git.Range
	Function string
	// An address also has these. Its Ref is a branch, a tag or a commit.
	Repo, Ref string
}

var (
	// A compiler puts a column after the line.
	lines    = regexp.MustCompile(`^(.+?)(?::L?|#L)(\d{1,9})(?:C\d+)?(?:(?:-|,|\.\.)L?(\d{1,9})(?:C\d+)?|:\d+)?:?$`)
	function = regexp.MustCompile(`^(.{2,}?):([\pL_$~][\pL\d_$.:~!?-]*)(?:\(\))?$`)
	blob     = regexp.MustCompile(`^/([^/]+/[^/]+)/(?:blob|blame|tree)/([^/]+)/(.+)$`)
)

// ParsePlace reads a place.
func ParsePlace(text string) (p Place, err error) {
	typed := strings.TrimSpace(text)
	if strings.Contains(typed, "://") {
		address, err := url.Parse(typed)
		m := blob.FindStringSubmatch(cmp.Or(address, &url.URL{}).Path)
		if err != nil || m == nil {
			return p, fmt.Errorf("that address is not one of a file: %w", ErrPlace)
		}
		p.Repo, p.Ref, typed = m[1], m[2], m[3]
		if strings.HasPrefix(address.Fragment, "L") {
			typed += "#" + address.Fragment
		}
	}
	p.Path = typed
	if m := lines.FindStringSubmatch(typed); m != nil {
		// The pattern allows at most nine digits.
		p.First, _ = strconv.Atoi(m[2])
		p.Last, _ = strconv.Atoi(cmp.Or(m[3], m[2]))
		p.Path = m[1]
		if p.First == 0 || p.Last < p.First {
			return p, fmt.Errorf("the lines of %q must count from 1, and the first must come first: %w", text, ErrPlace)
		}
	} else if m := function.FindStringSubmatch(typed); m != nil {
		p.Path, p.Function = m[1], m[2]
	} else if strings.Contains(typed[min(len(typed), len("C:")):], ":") || typed == "" {
		return p, fmt.Errorf("%q has no lines and no function after its colon: %w", text, ErrPlace)
	}
	return p, nil
}

// Whole reports whether it is a whole file or folder.
func (p Place) Whole() bool { return p.First == 0 && p.Function == "" }

func (p Place) String() string {
	switch p.First {
	case 0:
		return p.Path
	case p.Last:
		return fmt.Sprintf("%s:%d", p.Path, p.First)
	}
	return fmt.Sprintf("%s:%d-%d", p.Path, p.First, p.Last)
}
