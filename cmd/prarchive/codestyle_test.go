package main

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"slices"
	"testing"

	"github.com/prarchive/prarchive/store/storetest"
)

// hidesAssignment reports whether the head of an if or a switch changes something that its conditions do not look at.
func hidesAssignment(head ast.Stmt, conditions ...ast.Expr) bool {
	var changed []ast.Expr
	switch s := head.(type) {
	case *ast.AssignStmt:
		changed = s.Lhs
	case *ast.IncDecStmt:
		changed = []ast.Expr{s.X}
	}
	tested := head == nil
	for _, condition := range conditions {
		for node := range ast.Preorder(condition) {
			e, ok := node.(ast.Expr)
			tested = tested || ok && slices.ContainsFunc(changed, func(c ast.Expr) bool {
				return types.ExprString(c) == types.ExprString(e)
			})
		}
	}
	return !tested
}

func hiddenAssignments(files *token.FileSet, file *ast.File) (places []string) {
	for node := range ast.Preorder(file) {
		hides := false
		switch s := node.(type) {
		case *ast.IfStmt:
			hides = hidesAssignment(s.Init, s.Cond)
		case *ast.SwitchStmt:
			conditions := []ast.Expr{cmp.Or[ast.Expr](s.Tag, ast.NewIdent("true"))}
			for _, clause := range s.Body.List {
				conditions = append(conditions, clause.(*ast.CaseClause).List...)
			}
			hides = hidesAssignment(s.Init, conditions...)
		}
		if hides {
			places = append(places, files.Position(node.Pos()).String())
		}
	}
	return places
}

// No linter has this rule.
func TestNoAssignmentHidesInTheHeadOfAnUnrelatedCondition(t *testing.T) {
	files := token.NewFileSet()
	bad, err := parser.ParseFile(files, "bad.go", "package p; func f() { if a = 1; b {}; if a = 1; a > 0 {} }", 0)
	if err != nil || len(hiddenAssignments(files, bad)) != 1 {
		t.Fatalf("the rule misses its example: %v", err)
	}
	storetest.Must(t, filepath.WalkDir("../..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for _, place := range hiddenAssignments(files, file) {
			t.Errorf("%s: give the first statement a line of its own", place)
		}
		return nil
	}))
}
