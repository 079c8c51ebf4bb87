declare function local:steps($n as xs:integer) as xs:integer {
  if ($n = 1) then 0 else 1 + local:steps(if ($n mod 2 = 0) then $n idiv 2 else 3 * $n + 1)
};
<lengths>{
  for $n in 1 to 20000
  group by $band := local:steps($n) idiv 40
  order by $band
  return <band from="{$band * 40}" count="{count($n)}" first="{format-integer(min($n), 'w')}"/>
}</lengths>
