package graphql

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

// This file makes the selection for timeline items from the server's own schema, so that every
// type gets its operands: those of an old Enterprise server, and those that do not exist yet.

const timelineUnion = "PullRequestTimelineItems"

// notRows are members of the union that are no part of a timeline: a thread, which is read with
// the others, and the marker of what the viewer has last seen.
var notRows = []string{"PullRequestReviewThread", "PullRequestRevisionMarker"}

// redundantField matches the fields that point back at the pull request, repeat its address, or depend on the viewer.
var redundantField = regexp.MustCompile(
	`^(id|databaseId|fullDatabaseId|url|resourcePath|referencedAt|pullRequest|repository|target|` +
		`assignable|closable|labelable|lockable|subscribable|viewer.*|.*HTML)$`)

// subjectIsSelf lists the types whose "subject" is the pull request itself.
var subjectIsSelf = []string{"MilestonedEvent", "DemilestonedEvent", "RenamedTitleEvent", "ReferencedEvent"}

// identifying lists the fields to ask for when an operand has an id of its own and no fragment.
var identifying = []string{"name", "title", "number", "url", "slug"}

// fieldNames gives each field its name in the answer. Two fields of one selection may share
// a name only if they have the same type, so later ones get a suffix.
type fieldNames map[string][]string

var aliasSuffix = regexp.MustCompile(`__\d+":`)

func (s fieldNames) name(field fieldInfo) string {
	i := slices.Index(s[field.Name], field.Shape)
	if i < 0 {
		i, s[field.Name] = len(s[field.Name]), append(s[field.Name], field.Shape)
	}
	if i == 0 {
		return field.Name
	}
	return fmt.Sprintf("%s__%d: %s", field.Name, i, field.Name)
}

// reserved makes fieldNames in which these names are taken, so that a field with one of them gets a suffix.
func reserved(names ...string) fieldNames {
	s := fieldNames{}
	for _, name := range names {
		s[name] = []string{"reserved"}
	}
	return s
}

func (f *fragmentSet) timelineSelection() string {
	names := reserved("author", "authorAssociation", "body", "lastEditedAt", "editor", "minimizedReason",
		"reactionGroups", "state", "submittedAt", "reviewed", "discussed", "pushed", "authorCanPushToRepository")
	selections := []string{"__typename"}
	if f.mayAsk(itemID) {
		selections = append(selections, "... on Node { id }")
	}
	// The types whose fields the code reads go first, so that those fields keep their plain names.
	members := slices.Clone(f.concrete(timelineUnion))
	slices.SortStableFunc(members, func(a, b string) int { return readOrder(a) - readOrder(b) })
	for _, member := range members {
		written := writtenFragments.ForName("Item"+member) != nil
		if slices.Contains(notRows, member) || !written && !f.mayAsk(member) {
			continue
		}
		var fields []string
		if f.denied.refused[itemID] && f.has(member, "id") {
			fields = append(fields, "id")
		}
		if written {
			fields = append(fields, "...Item"+member)
		} else {
			fields = append(fields, f.eventFields(member, names)...)
		}
		selections = append(selections, "\n  ... on "+member+" "+braces(fields))
	}
	return braces(selections)
}

func readOrder(typeName string) int {
	if _, read := operands[model.KindOfType(typeName)]; read {
		return 0
	}
	return 1
}

func (f *fragmentSet) eventFields(event string, names fieldNames) []string {
	var fields []string
	for _, field := range f.askable(event) {
		t := f.lookUp(field.typeName())
		switch {
		case redundantField.MatchString(field.Name) || field.Name == "subject" && slices.Contains(subjectIsSelf, event):
		case !f.mayAsk(event + "." + field.Name):
		case t.Leaf:
			fields = append(fields, names.name(field))
		// Classic projects are deprecated objects, and asking for one is an error.
		case !field.Deprecated && !strings.HasSuffix(field.typeName(), "Connection") &&
			f.denied.scopeOf(field.typeName()) == "":
			fields = append(fields, names.name(field)+" "+f.operandSelection(field.typeName()))
		}
	}
	return fields
}

func (f *fragmentSet) askable(typeName string) []fieldInfo {
	t := f.lookUp(typeName)
	if t == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(t.Fields), func(field fieldInfo) bool {
		return field.NeedsArgs || f.lookUp(field.typeName()) == nil
	})
}

func (f *fragmentSet) operandSelection(typeName string) string {
	members := f.concrete(typeName)
	var selections []string
	if len(members) > 1 {
		selections = append(selections, "__typename")
	}
	names := reserved("login", "oid", "message", "name", "color", "combinedSlug", "number", "title", "nameWithOwner",
		"visibility", "state", "description")
	for _, member := range members {
		selection := "...Of" + member
		switch {
		case slices.Contains(f.concrete("Actor"), member) && f.denied.scopeOf(member) == "":
			selection = "...Who"
		case !f.mayAsk(member):
			continue
		case writtenFragments.ForName("Of"+member) == nil:
			selection = "... on " + member + " " + braces(f.scalarFields(member, names))
		}
		if !slices.Contains(selections, selection) {
			selections = append(selections, selection)
		}
	}
	return braces(selections)
}

func (f *fragmentSet) scalarFields(typeName string, names fieldNames) []string {
	isNode := f.has(typeName, "id")
	var fields []string
	for _, field := range f.askable(typeName) {
		if f.lookUp(field.typeName()).Leaf && !field.Deprecated &&
			(!isNode || slices.Contains(identifying, field.Name)) && f.mayAsk(typeName+"."+field.Name) {
			fields = append(fields, names.name(field))
		}
	}
	return fields
}
