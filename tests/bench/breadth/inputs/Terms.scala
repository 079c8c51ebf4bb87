sealed trait Term
case class Number(value: Int) extends Term
case class Sum(left: Term, right: Term) extends Term
case class Name(text: String) extends Term

object Terms {
  implicit class Adding(term: Term) { def +(other: Term): Term = Sum(term, other) }

  def value(term: Term, names: Map[String, Int]): Option[Int] = term match {
    case Number(n) => Some(n)
    case Name(text) => names.get(text)
    case Sum(a, b) => for (x <- value(a, names); y <- value(b, names)) yield x + y
  }

  lazy val table = (1 to 9).map(n => n -> value(Number(n) + Name("x"), Map("x" -> n))).toMap
}
