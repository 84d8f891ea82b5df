<?xml version="1.0" encoding="UTF-8"?>
{# Moodle matches "adlcp:scormtype" literally, and retains grades only if the identifiers are unchanged. #}
<manifest identifier="lecturepages" version="1"
  xmlns="http://www.imsproject.org/xsd/imscp_rootv1p1p2"
  xmlns:adlcp="http://www.adlnet.org/xsd/adlcp_rootv1p2">
  <metadata>
    <schema>ADL SCORM</schema>
    <schemaversion>1.2</schemaversion>
  </metadata>
  <organizations default="course">
    <organization identifier="course">
      <title>{{ title }}</title>
      <item identifier="pages" identifierref="site" isvisible="true">
        <title>{{ title }}</title>
      </item>
    </organization>
  </organizations>
  <resources>
    <resource identifier="site" type="webcontent" adlcp:scormtype="sco" href="{{ launch }}">
      {% for name in files %}
      <file href="{{ name | urlencode }}"/>
      {% endfor %}
    </resource>
  </resources>
</manifest>
