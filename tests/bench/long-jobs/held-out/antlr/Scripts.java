import java.util.Random;
import org.antlr.v4.runtime.*;
import org.antlr.v4.tool.Grammar;

public class Scripts {
    static final Random random = new Random(1);
    static final String GRAMMAR = """
        grammar Script;
        file : statement* EOF ;
        statement : type NAME '=' value ';' | value '=' value ';' | value ';' | '{' statement* '}'
                  | 'if' '(' value ')' statement ('else' statement)? | 'while' '(' value ')' statement ;
        type : NAME ('.' NAME)* ('[' ']')* ;
        value : value '.' NAME | value '[' value ']' | value '(' (value (',' value)*)? ')' | '-' value
              | value ('*' | '/') value | value ('+' | '-') value | value ('<' | '==') value | '(' value ')' | NAME | NUMBER | TEXT ;
        NAME : [a-z] [a-z0-9]* ;
        NUMBER : [0-9]+ ;
        TEXT : '"' ~'"'* '"' ;
        SPACE : ([ \\n]+ | '//' ~'\\n'*) -> skip ;
        """;
    static final String[] VALUES = {"item7", "1024", "\"some text\"", "a.b", "V + V", "V * V", "f(V, V)", "list[V]", "(V < V)", "-V"};
    static final String[] STATEMENTS = {"a.b[] x = V;", "x.y = V; // note\n", "print(V);", "{ S S }", "if (V) { S } else S", "while (V) S"};

    static String expand(String form, int depth) {
        var text = new StringBuilder();
        for (char c : form.toCharArray())
            if (c == 'V') text.append(expand(VALUES[random.nextInt(depth > 0 ? 10 : 4)], depth - 1));
            else if (c == 'S') text.append(expand(STATEMENTS[random.nextInt(depth > 0 ? 6 : 3)], depth - 1));
            else text.append(c);
        return text.toString();
    }

    public static void main(String[] args) throws Exception {
        var grammar = new Grammar(GRAMMAR);
        var lexer = grammar.createLexerInterpreter(CharStreams.fromString(""));
        var parser = grammar.createParserInterpreter(new CommonTokenStream(lexer));
        long sum = 0;
        for (int files = Integer.parseInt(args[0]); files > 0; files--) {
            lexer.setInputStream(CharStreams.fromString(expand("S\n".repeat(40), 4)));
            parser.setTokenStream(new CommonTokenStream(lexer));
            sum = sum * 31 + parser.parse(grammar.getRule("file").index).toStringTree(parser).hashCode() + parser.getNumberOfSyntaxErrors();
        }
        System.out.println(sum);
    }
}
