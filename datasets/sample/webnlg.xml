<?xml version="1.0" encoding="utf-8"?>
<benchmark>
  <entries>
    <entry category="Airport" eid="Id1" size="2">
      <originaltripleset>
        <otriple>Quillhaven_Airport | city | Quillhaven,_Dravonia</otriple>
        <otriple>Quillhaven_Airport | r1LengthM | "1850.0"^^xsd:double</otriple>
      </originaltripleset>
      <modifiedtripleset>
        <mtriple>Quillhaven_Airport | cityServed | Quillhaven,_Dravonia</mtriple>
        <mtriple>Quillhaven_Airport | runwayLength | "1850.0"(metres)</mtriple>
      </modifiedtripleset>
      <lex comment="good" lid="Id1">Quillhaven Airport serves Quillhaven, Dravonia and has a runway length of 1850.0 metres.</lex>
      <lex comment="good" lid="Id2">The runway of Quillhaven Airport, which serves Quillhaven, Dravonia, is 1850.0 metres long.</lex>
    </entry>
    <entry category="WrittenWork" eid="Id2" size="1">
      <modifiedtripleset>
        <mtriple>The_Tin_Almanac | author | Renée_Oakhollow</mtriple>
      </modifiedtripleset>
      <lex comment="good" lid="Id1">The Tin Almanac was written by Renée Oakhollow.</lex>
    </entry>
    <entry category="Building" eid="Id3" size="2">
      <modifiedtripleset>
        <mtriple>Larkspur_Hall | architect | "Ferrant &amp; Daughters"</mtriple>
        <mtriple>Larkspur_Hall | location | Ostrelle</mtriple>
      </modifiedtripleset>
      <lex comment="good" lid="Id1">Larkspur Hall in Ostrelle was designed by Ferrant &amp; Daughters.</lex>
    </entry>
    <entry category="City" eid="Id4" size="1">
      <modifiedtripleset>
        <mtriple>Ostrelle | country | Dravonia</mtriple>
      </modifiedtripleset>
      <lex comment="good" lid="Id1">Ostrelle is in Dravonia.</lex>
    </entry>
  </entries>
</benchmark>
