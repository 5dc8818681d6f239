import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.file.*;
import java.util.*;
import javax.lang.model.element.*;
import javax.lang.model.util.Elements;
import javax.tools.ToolProvider;

/** Prints the files, imports and calls of some folders of sources. See java.py. */
public class Edges extends TreePathScanner<Void, Void> {
    static Path root;
    static Trees trees;
    static Elements elements;
    static final Map<Element, String> files = new HashMap<>(); // of top-level classes
    static final Set<String> rows = new TreeSet<>();

    public static void main(String[] arguments) throws Exception {
        root = Path.of(arguments[0]);
        List<Path> sources = new ArrayList<>();
        for (String folder : List.of(arguments).subList(1, arguments.length)) {
            Files.walk(root.resolve(folder))
                .filter(path -> path.toString().matches(".*(?<!module-info)\\.java"))
                .forEach(sources::add);
        }
        var compiler = ToolProvider.getSystemJavaCompiler();
        var units = compiler.getStandardFileManager(null, null, null).getJavaFileObjectsFromPaths(sources);
        var options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW");
        var task = (JavacTask) compiler.getTask(null, null, error -> {}, options, null, units);
        trees = Trees.instance(task);
        elements = task.getElements();
        var parsed = task.parse();
        task.analyze();
        for (var unit : parsed) {
            rows.add("file\t" + pathOf(unit));
            for (Tree type : unit.getTypeDecls()) {
                files.put(trees.getElement(new TreePath(new TreePath(unit), type)), pathOf(unit));
            }
        }
        files.remove(null);
        parsed.forEach(unit -> new Edges().scan(unit, null));
        System.out.println(String.join("\n", rows));
    }

    static String pathOf(CompilationUnitTree unit) {
        return root.relativize(Path.of(unit.getSourceFile().toUri())).toString();
    }

    static String fileOf(Element element) {
        while (element != null && !files.containsKey(element)) element = element.getEnclosingElement();
        return files.get(element);
    }

    Element elementOf(Tree tree) {
        return trees.getElement(new TreePath(getCurrentPath(), tree));
    }

    /** Whether it is in the source, and was not added by the compiler. */
    boolean isWritten(Tree tree) {
        return trees.getSourcePositions().getEndPosition(getCurrentPath().getCompilationUnit(), tree) >= 0;
    }

    void add(String sort, Element target, String more) {
        String own = pathOf(getCurrentPath().getCompilationUnit());
        if (fileOf(target) != null) rows.add(sort + "\t" + own + "\t" + fileOf(target) + more);
    }

    void addName(Tree tree) {
        Element element = trees.getElement(getCurrentPath());
        if (files.containsKey(element) && isWritten(tree)) add("import", element, "");
    }

    void addCall(Element callee) {
        if (!(callee instanceof ExecutableElement) || fileOf(callee) == null) return;
        Element owner = callee.getEnclosingElement();
        boolean isConstructor = callee.getKind() == ElementKind.CONSTRUCTOR;
        boolean isAdded = isConstructor
            ? elements.getOrigin(callee) != Elements.Origin.EXPLICIT
            : owner.getKind() == ElementKind.ENUM && trees.getTree(callee) == null;
        if (!isAdded) add("call", callee, "\t" + (isConstructor ? owner : callee).getSimpleName());
    }

    @Override public Void visitIdentifier(IdentifierTree tree, Void none) {
        addName(tree);
        return null;
    }

    @Override public Void visitMemberSelect(MemberSelectTree tree, Void none) {
        addName(tree);
        return super.visitMemberSelect(tree, none);
    }

    @Override public Void visitMethodInvocation(MethodInvocationTree tree, Void none) {
        // An anonymous class calls its base's constructor through one that the compiler adds.
        Element callee = elementOf(tree.getMethodSelect());
        if (isWritten(tree) || enclosingClass().getSimpleName().isEmpty()) addCall(callee);
        return super.visitMethodInvocation(tree, none);
    }

    @Override public Void visitNewClass(NewClassTree tree, Void none) {
        addCall(trees.getElement(getCurrentPath()));
        return super.visitNewClass(tree, none);
    }

    @Override public Void visitMemberReference(MemberReferenceTree tree, Void none) {
        addCall(trees.getElement(getCurrentPath()));
        return super.visitMemberReference(tree, none);
    }

    ClassTree enclosingClass() {
        TreePath path = getCurrentPath();
        while (!(path.getLeaf() instanceof ClassTree)) path = path.getParentPath();
        return (ClassTree) path.getLeaf();
    }
}
