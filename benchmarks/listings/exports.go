// Prints the exported functions, types and methods under a folder, one JSON row each.
package main

import (
	"encoding/json"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

var output = json.NewEncoder(os.Stdout)

func typesOf(fields *ast.FieldList) (text string) {
	if fields != nil {
		for _, field := range fields.List {
			text += strings.Repeat(types.ExprString(field.Type)+",", max(len(field.Names), 1))
		}
	}
	return strings.ReplaceAll(text, "interface{}", "any")
}

func function(scope, owner, name string, signature *ast.FuncType, listed bool) {
	text := typesOf(signature.Params) + "->" + typesOf(signature.Results)
	output.Encode([]any{scope + "." + name, owner, text, listed})
}

func list(folder string, docs *doc.Package) {
	functions := docs.Funcs
	for _, kind := range docs.Types {
		name := folder + "." + kind.Name
		output.Encode([]any{name, "", nil, true})
		functions = append(functions, kind.Funcs...)
		for _, method := range kind.Methods {
			listed := method.Level == 0 || !ast.IsExported(strings.TrimPrefix(method.Orig, "*"))
			function(name, name, method.Name, method.Decl.Type, listed)
		}
		if face, ok := kind.Decl.Specs[0].(*ast.TypeSpec).Type.(*ast.InterfaceType); ok {
			for _, field := range face.Methods.List {
				if signature, ok := field.Type.(*ast.FuncType); ok {
					function(name, name, field.Names[0].Name, signature, true)
				}
			}
		}
	}
	for _, each := range functions {
		function(folder, "", each.Name, each.Decl.Type, true)
	}
}

func main() {
	root := os.Args[1]
	notTest := func(file fs.FileInfo) bool { return !strings.HasSuffix(file.Name(), "_test.go") }
	filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			return nil
		}
		switch entry.Name() {
		case "internal", "testdata", "vendor", "examples", "_examples":
			return filepath.SkipDir
		}
		packages, _ := parser.ParseDir(token.NewFileSet(), path, notTest, 0)
		for name, each := range packages {
			if name != "main" {
				list(strings.TrimPrefix(path, root), doc.New(each, name, doc.AllMethods))
			}
		}
		return nil
	})
}
