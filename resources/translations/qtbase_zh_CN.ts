<?xml version="1.0" encoding="utf-8"?>
<!-- What Qt's own catalogue lacks of its file dialog. Model-made, like kernelstudio.po. -->
<TS version="2.1" language="zh_CN">
  <context>
    <name>QFileDialog</name>
    <message><source>&amp;Look in:</source><translation>位置(&amp;L)：</translation></message>
    <message><source>Files of &amp;type:</source><translation>文件类型(&amp;T)：</translation></message>
  </context>
  <context>
    <name>QAbstractFileIconProvider</name>
    <message><source>Drive</source><translation>驱动器</translation></message>
    <message><source>Folder</source><translation>文件夹</translation></message>
  </context>
</TS>
