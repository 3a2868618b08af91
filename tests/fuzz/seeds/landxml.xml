<?xml version="1.0" encoding="UTF-8"?>
<LandXML>
<Units><Metric linearUnit="meter" diameterUnit="millimeter"/></Units>
<CgPoints name="Süd"><CgPoint name="a">6782000.5 21530000.25 1.5</CgPoint><CgPoint name="b">6782010 21530000 2</CgPoint></CgPoints>
<Surfaces><Surface name="Gelände">
<SourceData><Breaklines><Breakline><PntList3D>6782000 21530000 1 6782005 21530005 2</PntList3D></Breakline></Breaklines></SourceData>
<Definition surfType="TIN">
<Pnts><P id="1">6782000.125 21530000.5 1.25</P><P id="2">6782010 21530000 2</P><P id="4">6782000 21530010 3</P></Pnts>
<Faces><F>1 2 4</F><F i="1">4 2 1</F></Faces>
</Definition></Surface></Surfaces>
<Parcels><Parcel name="7"><CoordGeom><Line><Start pntRef="a"/><End pntRef="b"/></Line></CoordGeom></Parcel></Parcels>
<Alignments><Alignment name="R" staStart="0"><CoordGeom>
<Line><Start>6782000 21530000</Start><End>6782100 21530000</End></Line>
<Curve rot="cw"><Start>6782100 21530000</Start><Center>6782100 21530050</Center><End>6782150 21530050</End></Curve>
</CoordGeom><StaEquation staInternal="50" staAhead="70"/>
<Profile><ProfAlign><PVI>0 1</PVI><ParaCurve length="20">60 2</ParaCurve><PVI>170 1</PVI></ProfAlign></Profile>
</Alignment></Alignments>
</LandXML>
