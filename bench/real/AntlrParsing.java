/*
 * @summary ANTLR: lexes and parses a program by adaptive prediction, from an empty cache of decisions, and walks the tree.
 * @needs antlr4
 * @classpath /usr/share/java/antlr4.jar:/usr/share/java/antlr4-runtime.jar:/usr/share/java/antlr3-runtime.jar:/usr/share/java/stringtemplate4.jar
 */
import java.util.Random;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ParserInterpreter;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.tool.Grammar;

public class AntlrParsing {
    static final int PASSES = 3;

    static final String GRAMMAR = """
        grammar Script;
        program : function* EOF ;
        function : type NAME '(' (type NAME (',' type NAME)*)? ')' block ;
        type : NAME ('<' type (',' type)* '>')? ('[' ']')* ;
        block : '{' statement* '}' ;
        statement : block | type NAME '=' value ';' | value ('=' value)? ';' | 'return' value ';'
                  | 'if' '(' value ')' block ('else' block)? | 'while' '(' value ')' block ;
        value : value '.' NAME | value '[' value ']' | value '(' (value (',' value)*)? ')' | ('-' | '!') value
              | value ('*' | '/') value | value ('+' | '-') value | value ('<' | '>' | '==') value | value '&&' value
              | '(' value ')' | NAME | NUMBER | TEXT ;
        NAME : [a-zA-Z_] [a-zA-Z_0-9]* ;
        NUMBER : [0-9]+ ('.' [0-9]+)? ;
        TEXT : '"' ~["]* '"' ;
        SPACE : ([ \\n]+ | '//' ~[\\n]*) -> skip ;
        """;

    static final Random random = new Random(11);

    static String any(String... choices) { return choices[random.nextInt(choices.length)]; }

    static String name() { return any("count", "total", "next", "item", "left", "right") + random.nextInt(9); }

    static String type() { return any("int", "Text", "List<Text>", "Map<Text, List<int> >", "int[]"); }

    static String value(int depth) {
        return switch (depth == 0 ? random.nextInt(3) : random.nextInt(9)) {
            case 0 -> name();
            case 1 -> Integer.toString(random.nextInt(1000));
            case 2 -> "\"some " + name() + "\"";
            case 3 -> name() + "." + name() + "(" + value(depth - 1) + ", " + value(depth - 1) + ")";
            case 4 -> name() + "[" + value(depth - 1) + "]";
            case 5 -> "(" + value(depth - 1) + ")";
            default -> value(depth - 1) + any(" + ", " - ", " * ", " / ", " < ", " == ", " && ") + value(depth - 1);
        };
    }

    static String block(int depth) {
        StringBuilder block = new StringBuilder("{ // a block\n");
        for (int count = 1 + random.nextInt(5); count > 0; count--) {
            block.append(switch (random.nextInt(depth == 0 ? 3 : 5)) {
                case 0 -> type() + " " + name() + " = " + value(3) + ";\n";
                case 1 -> name() + " = " + value(3) + ";\n";
                case 2 -> "return " + value(2) + ";\n";
                case 3 -> "if (" + value(2) + ") " + block(depth - 1) + " else " + block(depth - 1);
                default -> "while (" + value(2) + ") " + block(depth - 1);
            });
        }
        return block.append("}\n").toString();
    }

    static long digest(ParseTree tree) {
        long digest = tree.getChildCount() == 0 ? tree.getText().hashCode() : 1;
        for (int i = 0; i < tree.getChildCount(); i++) digest = digest * 31 + digest(tree.getChild(i));
        return digest;
    }

    public static void main(String[] args) throws Exception {
        Grammar grammar = new Grammar(GRAMMAR);
        StringBuilder program = new StringBuilder();
        for (int i = 0; i < 200; i++) program.append(type() + " f" + i + "(" + type() + " a, " + type() + " b) " + block(2));
        Rounds.run(args, () -> {
            long checksum = 0;
            for (int pass = 0; pass < PASSES; pass++) {
                var tokens = new CommonTokenStream(grammar.createLexerInterpreter(CharStreams.fromString(program.toString())));
                ParserInterpreter parser = grammar.createParserInterpreter(tokens);
                checksum = checksum * 31 + digest(parser.parse(grammar.getRule("program").index));
                if (parser.getNumberOfSyntaxErrors() != 0) throw new AssertionError("the program does not parse");
            }
            return checksum;
        });
    }
}
