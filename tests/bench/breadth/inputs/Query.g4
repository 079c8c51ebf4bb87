grammar Query;
query : 'select' value (',' value)* 'from' NAME ('where' value)? EOF ;
value : value ('*' | '/') value | value ('+' | '-') value | value ('<' | '=') value
      | value 'and' value | NAME '(' value (',' value)* ')' | '(' value ')' | NAME | NUMBER | TEXT ;
NAME : [a-zA-Z_] [a-zA-Z_0-9]* ;
NUMBER : [0-9]+ ('.' [0-9]+)? ;
TEXT : '\'' (~'\'' | '\'\'')* '\'' ;
SPACE : [ \t\r\n]+ -> skip ;
