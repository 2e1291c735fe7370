package model

import (
	"cmp"
	"strconv"
	"strings"
)

// Patch is one file's part of a change.
type Patch struct {
	Path    string `json:"path"`
	OldPath string `json:"old_path,omitzero"` // if it was renamed
	Status  string `json:"status"`            // added, removed, renamed or modified
	Hunks   string `json:"patch,omitzero"`
	Omitted string `json:"omitted,omitzero"` // why it has no Hunks: "binary", "too large" or "forgotten"
}

// Text gives the patch as a unified diff.
func (p Patch) Text() string {
	name := func(side, path string) string {
		if strings.ContainsAny(path, "\"\\\t\r\n") {
			return strconv.Quote(side + path)
		}
		return side + path
	}
	from, to := name("a/", cmp.Or(p.OldPath, p.Path)), name("b/", p.Path)
	text := "diff --git " + from + " " + to + "\n"
	switch p.Status {
	case "added":
		text, from = text+"new file mode 100644\n", "/dev/null"
	case "removed":
		text, to = text+"deleted file mode 100644\n", "/dev/null"
	case "renamed":
		text += "rename from " + name("", p.OldPath) + "\nrename to " + name("", p.Path) + "\n"
	}
	switch {
	case p.Omitted != "":
		return text + "(not kept: " + p.Omitted + ")\n"
	case p.Hunks == "":
		return text
	}
	return text + "--- " + from + "\n+++ " + to + "\n" + p.Hunks
}

// ParsePatches undoes Text, for the texts of any number of patches.
func ParsePatches(text string) (all []Patch) {
	for _, part := range strings.Split("\n"+text, "\ndiff --git ")[1:] {
		header, hunks, found := strings.Cut(part, "\n@@ ")
		names, header, _ := strings.Cut(header, "\n")
		// Unless the file was renamed, its two names are equally long.
		p := Patch{Path: strings.TrimPrefix(UnquotePath(names[:len(names)/2]), "a/"), Status: "modified"}
		if found {
			p.Hunks = "@@ " + strings.TrimSuffix(hunks, "\n") + "\n"
		}
		for line := range strings.SplitSeq(header, "\n") {
			p.readHeader(line)
		}
		all = append(all, p)
	}
	return all
}

func (p *Patch) readHeader(line string) {
	if name, ok := strings.CutPrefix(line, "rename from "); ok {
		p.OldPath, p.Status = UnquotePath(name), "renamed"
	} else if name, ok := strings.CutPrefix(line, "rename to "); ok {
		p.Path = UnquotePath(name)
	} else if why, ok := strings.CutPrefix(line, "(not kept: "); ok {
		p.Omitted = strings.TrimSuffix(why, ")")
	} else if strings.HasPrefix(line, "new file ") {
		p.Status = "added"
	} else if strings.HasPrefix(line, "deleted file ") {
		p.Status = "removed"
	}
}

// UnquotePath reads a path as git writes it, which is in quotes if it has unusual characters.
func UnquotePath(name string) string {
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return name
}
