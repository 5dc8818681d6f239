// Prints the files, functions, imports and calls of the modules under a folder. See go.py.
package main

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	positions = token.NewFileSet()
	standard  = importer.ForCompiler(positions, "source", nil)
	folders   = map[string]*build.Package{} // by import path
	checked   = map[string]*types.Package{}
)

type project struct{}

func (project) Import(name string) (*types.Package, error) {
	if folder := folders[name]; folder != nil {
		if _, seen := checked[name]; !seen {
			checked[name] = nil
			checked[name] = check(name, parse(folder, folder.GoFiles), nil)
		}
		return checked[name], nil
	}
	if strings.Contains(strings.Split(name, "/")[0], ".") {
		return nil, fmt.Errorf("%s is not here", name)
	}
	return standard.Import(name)
}

func parse(folder *build.Package, names []string) (files []*ast.File) {
	for _, name := range names {
		file, _ := parser.ParseFile(positions, path.Join(folder.Dir, name), nil, 0)
		files = append(files, file)
	}
	return files
}

func check(name string, files []*ast.File, info *types.Info) *types.Package {
	config := types.Config{Importer: project{}, Error: func(error) {}, IgnoreFuncBodies: info == nil}
	result, _ := config.Check(name, positions, files, info)
	return result
}

func fileOf(position token.Pos) string {
	return positions.PositionFor(position, false).Filename
}

func calleeOf(expression ast.Expr) *ast.Ident {
	switch node := ast.Unparen(expression).(type) {
	case *ast.Ident:
		return node
	case *ast.SelectorExpr:
		return node.Sel
	case *ast.IndexExpr:
		return calleeOf(node.X)
	case *ast.IndexListExpr:
		return calleeOf(node.X)
	}
	return nil
}

func printImport(file string, spec *ast.ImportSpec) {
	folder := folders[strings.Trim(spec.Path.Value, "\"`")]
	if folder == nil {
		return
	}
	for _, name := range slices.Concat(folder.GoFiles, folder.CgoFiles, folder.IgnoredGoFiles) {
		target := path.Join(folder.Dir, name)
		head, _ := parser.ParseFile(positions, target, nil, parser.PackageClauseOnly)
		if head.Name.Name == folder.Name && !strings.HasSuffix(name, "_test.go") {
			fmt.Printf("import\t%s\t%s\n", file, target)
		}
	}
}

func printEdges(name string, files []*ast.File) {
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}, Defs: map[*ast.Ident]types.Object{}}
	check(name, files, info)
	for _, object := range info.Defs {
		if function, ok := object.(*types.Func); ok {
			fmt.Printf("function\t%s\t%s\n", fileOf(function.Pos()), function.Name())
		}
	}
	for _, file := range files {
		own := fileOf(file.Pos())
		fmt.Printf("file\t%s\n", own)
		for _, spec := range file.Imports {
			printImport(own, spec)
		}
		for node := range ast.Preorder(file) {
			if call, ok := node.(*ast.CallExpr); ok {
				if function, ok := info.Uses[calleeOf(call.Fun)].(*types.Func); ok {
					fmt.Printf("call\t%s\t%s\t%s\n", own, fileOf(function.Pos()), function.Name())
				}
			}
		}
	}
}

func findPackages() {
	names := map[string]string{} // import paths, by folder
	filepath.WalkDir(".", func(folder string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			return nil
		}
		if slices.Contains([]string{".git", "testdata", "vendor"}, entry.Name()) {
			return fs.SkipDir
		}
		names[folder] = path.Join(names[path.Dir(folder)], entry.Name())
		manifest, _ := os.ReadFile(path.Join(folder, "go.mod"))
		if found := regexp.MustCompile(`(?m)^module "?([^\s"]+)`).FindSubmatch(manifest); found != nil {
			names[folder] = string(found[1])
		}
		if found, err := build.ImportDir(folder, 0); err == nil {
			folders[names[folder]] = found
		}
		return nil
	})
}

func main() {
	if err := os.Chdir(os.Args[1]); err != nil {
		panic(err)
	}
	findPackages()
	for name, folder := range folders {
		printEdges(name, parse(folder, slices.Concat(folder.GoFiles, folder.TestGoFiles)))
		printEdges(name+"_test", parse(folder, folder.XTestGoFiles))
	}
}
