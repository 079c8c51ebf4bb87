record Point(int x, int y) {}
int area(Point p) { return p.x() * p.y(); }
System.out.println(java.util.stream.IntStream.range(0, 50).mapToObj(i -> new Point(i, 3)).mapToInt(p -> area(p)).sum());
/exit
