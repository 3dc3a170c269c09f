<adag xmlns="http://pegasus.isi.edu/schema/DAX" version="3.6" name="dax">
  <job id="a"><profile namespace="pegasus" key="runtime">2</profile>
    <uses name="f" link="output" size="5e9"/></job>
  <job id="b" runtime="3"><uses file="f" link="input"/></job>
  <child ref="b"><parent ref="a"/></child>
</adag>
