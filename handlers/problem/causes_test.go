package problem_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"linkledger/domain"
	"linkledger/handlers/problem"
)

// A kind is one type of problem, with one of its statuses.
type kind struct {
	cause  string
	status int
}

var refusalKinds = map[string]domain.RefusalKind{
	"Invalid": domain.Invalid, "Unauthenticated": domain.Unauthenticated, "Forbidden": domain.Forbidden,
	"NotFound": domain.NotFound, "Conflict": domain.Conflict, "Limited": domain.Limited, "Outdated": domain.Outdated,
}

// helpers are the functions, other than New, that take a cause first and make a problem of it, with its status.
var helpers = map[string]int{
	"domain.invalid":      http.StatusUnprocessableEntity,
	"domain.badURL":       http.StatusUnprocessableEntity,
	"problem.unavailable": http.StatusServiceUnavailable,
}

// A scanner finds the problems that the program can make, by reading its source.
type scanner struct {
	t     *testing.T
	files *token.FileSet
	// found has the place of each.
	found map[kind]string
}

func kindsInCode(t *testing.T) map[kind]string {
	t.Helper()
	s := scanner{t: t, files: token.NewFileSet(), found: map[kind]string{}}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != root && (entry.Name()[0] == '.' || entry.Name() == "testing"):
			return filepath.SkipDir
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(s.files, path, nil, parser.SkipObjectResolution)
		if err == nil {
			s.scan(file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return s.found
}

func (s scanner) scan(file *ast.File) {
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.CompositeLit:
			s.scanRefusal(node)
		case *ast.CallExpr:
			name := types.ExprString(node.Fun)
			if name == "problem.New" || (name == "New" && file.Name.Name == "problem") {
				s.add(node.Args[1], statusNamed(lastWord(node.Args[0])))
			} else if status, isHelper := helpers[file.Name.Name+"."+name]; isHelper {
				s.add(node.Args[0], status)
			}
		case *ast.FuncDecl:
			s.checkKnown(file.Name.Name+"."+node.Name.Name, node.Type)
		}
	}
}

func (s scanner) scanRefusal(literal *ast.CompositeLit) {
	if literal.Type == nil || lastWord(literal.Type) != "Refusal" {
		return
	}
	fields := map[string]ast.Expr{}
	for _, element := range literal.Elts {
		if field, isNamed := element.(*ast.KeyValueExpr); isNamed {
			fields[lastWord(field.Key)] = field.Value
		}
	}
	if fields["Cause"] != nil {
		s.add(fields["Cause"], problem.From(&domain.Refusal{Kind: refusalKinds[lastWord(fields["Kind"])]}).Status)
	}
}

// checkKnown fails for a new helper, whose callers' causes would be missed.
func (s scanner) checkKnown(name string, function *ast.FuncType) {
	results := function.Results
	if name == "problem.New" || helpers[name] != 0 || results == nil || lastWord(results.List[0].Type) == "bool" {
		return
	}
	for _, parameter := range function.Params.List {
		if lastWord(parameter.Type) == "Cause" {
			s.t.Errorf("%s takes a cause, so add it to this test's helpers", name)
		}
	}
}

func (s scanner) add(cause ast.Expr, status int) {
	place := s.files.Position(cause.Pos()).String()
	text, err := strconv.Unquote(types.ExprString(cause))
	switch word := lastWord(cause); {
	case err == nil:
		s.found[kind{text, status}] = place
	case word == "Overloaded":
		s.found[kind{string(problem.Overloaded), status}] = place
	case word == "cause" || word == "Cause":
		// It is a helper's parameter or another refusal's cause, and is found where it is spelt out.
	default:
		s.t.Errorf("%s: spell this cause out, so that it can be found", place)
	}
}

// lastWord gives the Conflict of domain.Conflict.
func lastWord(expression ast.Expr) string {
	text := types.ExprString(expression)
	return text[strings.LastIndex(text, ".")+1:]
}

// statusNamed gives the value of a constant of net/http, or 0.
func statusNamed(name string) int {
	for status := 400; status < 600; status++ {
		if "Status"+strings.ReplaceAll(http.StatusText(status), " ", "") == name {
			return status
		}
	}
	return 0
}
