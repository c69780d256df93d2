<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-graal-bgv">
    <comment>Graal compiler graph dump</comment>
    <glob pattern="*.bgv"/>
    <magic priority="50">
      <match type="string" offset="0" value="BIGV"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-graal-bgv+gzip">
    <comment>Graal compiler graph dump, compressed</comment>
    <sub-class-of type="application/gzip"/>
    <glob pattern="*.bgv.gz"/>
  </mime-type>
</mime-info>
