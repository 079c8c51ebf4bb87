<project default="run">
  <target name="run">
    <echo message="ant on ${java.vm.vendor}"/>
    <mkdir dir="classes"/>
    <javac srcdir="src" destdir="classes" includeantruntime="false" fork="true"/>
    <jar destfile="app.jar" basedir="classes"/>
    <java classname="Vendor" classpath="app.jar" fork="true" failonerror="true">
      <jvmarg value="--gc=g1like"/>
    </java>
  </target>
</project>
