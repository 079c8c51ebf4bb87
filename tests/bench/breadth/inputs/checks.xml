<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN" "configuration_1_3.dtd">
<module name="Checker">
  <property name="severity" value="warning"/>
  <module name="TreeWalker">
    <module name="MagicNumber"/>
    <module name="NeedBraces"/>
    <module name="CyclomaticComplexity"/>
  </module>
</module>
