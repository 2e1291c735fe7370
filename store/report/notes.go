package report

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/tabular"
)

// Prefix groups release notes by how titles start, as in "fix(net): ".
const Prefix Grouping = "prefix"

// Notes writes release notes in Markdown, with a heading for each label or each prefix.
// With no Grouping, a release takes prefixes if most of its titles have one.
func Notes(all []read.Shipped, by Grouping) string {
	var notes strings.Builder
	for len(all) > 0 {
		end := slices.IndexFunc(all, func(s read.Shipped) bool { return s.Repo != all[0].Repo || s.Tag != all[0].Tag })
		if end < 0 {
			end = len(all)
		}
		writeRelease(&notes, all[:end], by)
		all = all[end:]
	}
	return strings.TrimPrefix(notes.String(), "\n")
}

// lasting leaves out what a release both brings and takes back, with those reverts. A reland stays.
func lasting(release []read.Shipped) (left []read.Shipped) {
	takesBack := map[int]bool{}
	for _, s := range release {
		takesBack[s.Number] = len(s.Undoes) > 0 && !takesBack[s.Undoes[0]]
		if !s.Undone && !takesBack[s.Number] && !s.Copy {
			left = append(left, s)
		}
	}
	return left
}

var (
	prefixed = regexp.MustCompile(`^([\w./-]{1,20})(?:\([^)]*\))?(!?): `)
	// conventional has the headings that come first, in order.
	conventional = [][2]string{
		{"!", "Breaking changes"}, {"feat", "Features"}, {"fix", "Fixes"}, {"perf", "Performance"},
		{"docs", "Documentation"},
	}
)

const other = "Other changes"

func prefixHeading(s read.Shipped) string {
	m := prefixed.FindStringSubmatch(s.Title)
	if m == nil {
		return other
	}
	prefix := cmp.Or(m[2], strings.ToLower(m[1]))
	if i := slices.IndexFunc(conventional, func(c [2]string) bool { return c[0] == prefix }); i >= 0 {
		return conventional[i][1]
	}
	return prefix
}

// sections puts each pull request under one heading. Of several labels it takes the one that the release has most.
func sections(release []read.Shipped, by Grouping) map[string][]read.Shipped {
	labels, withPrefix := map[string]int{}, 0
	for _, s := range release {
		for _, label := range s.Labels {
			labels[label]++
		}
		if prefixHeading(s) != other {
			withPrefix++
		}
	}
	under := map[string][]read.Shipped{}
	for _, s := range release {
		heading := other
		switch {
		case by == Prefix || by == "" && (2*withPrefix >= len(release) || len(labels) == 0):
			heading = prefixHeading(s)
		case len(s.Labels) > 0:
			heading = slices.MaxFunc(s.Labels, func(a, b string) int { return labels[a] - labels[b] })
		}
		under[heading] = append(under[heading], s)
	}
	return under
}

func placeOf(heading string) int {
	if heading == other {
		return len(conventional) + 1
	}
	if i := slices.IndexFunc(conventional, func(c [2]string) bool { return c[1] == heading }); i >= 0 {
		return i
	}
	return len(conventional)
}

func writeRelease(notes *strings.Builder, release []read.Shipped, by Grouping) {
	text := tabular.MarkdownText
	fmt.Fprintf(notes, "\n## %s %s (%s)\n", text(release[0].Repo), text(release[0].Tag), release[0].At.Day())
	release = lasting(release)
	under := sections(release, by)
	for _, heading := range slices.SortedFunc(maps.Keys(under), func(a, b string) int {
		return cmp.Or(placeOf(a)-placeOf(b), strings.Compare(a, b))
	}) {
		fmt.Fprintf(notes, "\n### %s\n\n", text(heading))
		for _, s := range under[heading] {
			fmt.Fprintf(notes, "- %s ([#%d](%s))", text(s.Title), s.Number, s.URL)
			if s.Author != "" {
				fmt.Fprintf(notes, " by @%s", s.Author)
			}
			for _, issue := range s.Closes {
				notes.WriteString(", closes " + strings.TrimPrefix(issue.String(), s.Repo))
			}
			notes.WriteString("\n")
		}
	}
	writeCredits(notes, release)
}

func writeCredits(notes *strings.Builder, release []read.Shipped) {
	var people, first []string
	for _, s := range release {
		if !s.ByPerson || s.Author == "" {
			continue
		}
		people = append(people, "@"+s.Author)
		if s.First {
			first = append(first, fmt.Sprintf("- @%s in [#%d](%s)\n", s.Author, s.Number, s.URL))
		}
	}
	slices.SortFunc(people, func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) })
	if len(people) > 0 {
		fmt.Fprintf(notes, "\n### Contributors\n\nThanks to %s.\n", strings.Join(slices.Compact(people), ", "))
	}
	if len(first) > 0 {
		fmt.Fprintf(notes, "\n### First-time contributors\n\n%s", strings.Join(first, ""))
	}
}
