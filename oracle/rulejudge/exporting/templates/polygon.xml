<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem revision="1" short-name="{{ name }}">
  <names>
    {% for language, statement in statements.items() %}
    <name language="{{ language }}" value="{{ statement.title }}"/>
    {% endfor %}
  </names>
  <statements>
    {% for language, statement in statements.items() %}
    <statement charset="UTF-8" language="{{ language }}" path="statements/.html/{{ folders[statement.language] }}/problem.html" type="text/html"/>
    {% endfor %}
  </statements>
  <judging input-file="{{ streams[0] }}" output-file="{{ streams[1] }}" run-count="1">
    <testset name="tests">
      <time-limit>{{ settings.time_limit * 1000 }}</time-limit>
      <memory-limit>{{ settings.memory_limit * 2 ** 20 }}</memory-limit>
      <test-count>{{ test_count }}</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
        {# Polygon adds up a group's points from its tests, so the last one carries those that are all or nothing. #}
        {% for group in groups %}
        {% for test in group.tests %}
        <test method="manual" group="{{ group.name }}" points="{{ (group.points if loop.last else 0) if group.all_or_nothing else group.whole_share('ejudge') }}.0"{{ ' sample="true"' | safe if group.is_sample else '' }} description="{{ test.why | printable }}"/>
        {% endfor %}
        {% endfor %}
      </tests>
      <groups>
        {% for group in groups %}
        <group name="{{ group.name }}"{% if group.all_or_nothing %} points="{{ group.points }}.0" points-policy="complete-group"{% else %} points-policy="each-test"{% endif %} feedback-policy="{{ 'complete' if group.is_sample else 'icpc' if group.all_or_nothing else 'points' }}"/>
        {% endfor %}
      </groups>
    </testset>
  </judging>
  <assets>
    <checker type="testlib">
      <source path="files/check.cpp" type="{{ types['.cpp'] }}"/>
    </checker>
    <validators>
      <validator>
        <source path="files/validator.py" type="{{ types['.py'] }}"/>
      </validator>
    </validators>
    <solutions>
      {% for solution in solutions %}
      <solution tag="{{ 'main' if loop.first else solution.verdict | replace('_', '-') }}">
        <source path="solutions/{{ solution.label }}{{ solution.suffix }}" type="{{ types[solution.suffix] }}"/>
      </solution>
      {% endfor %}
    </solutions>
  </assets>
</problem>
