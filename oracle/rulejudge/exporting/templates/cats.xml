<?xml version="1.0" encoding="UTF-8"?>
<CATS version="1.10">
<Problem title="{{ statement.title }}" lang="{{ statement.language }}"
  {% if settings.author %}
  author="{{ settings.author }}"
  {% endif %}
  tlimit="{{ settings.time_limit }}" mlimit="{{ settings.memory_limit }}M"
  inputFile="{{ streams[0] }}" outputFile="{{ streams[1] }}">

<ProblemStatement>
{{ statement.story | cats }}</ProblemStatement>

<InputFormat>
{{ statement.input.markdown | cats }}</InputFormat>

<OutputFormat>
{{ statement.output.markdown | cats }}</OutputFormat>

<ProblemConstraints>
{{ statement.constraints.markdown | cats }}</ProblemConstraints>

{# Without limits of their own, these two would get the contestant's. #}
<Checker name="checker" src="checker.py" de_code="{{ codes['.py'] }}" style="testlib" timeLimit="30" memoryLimit="512M"/>
<Validator name="validator" src="validator.py" de_code="{{ codes['.py'] }}" timeLimit="30" memoryLimit="512M"/>
{% for solution in solutions %}
<Solution name="{{ solution.label }}" src="solutions/{{ solution.path }}" de_code="{{ codes[solution.suffix] }}"/>
{% endfor %}

{% for group in groups if group.is_sample %}
{% for test in group.tests %}
<Sample rank="{{ loop.index }}"><SampleIn src="tests/{{ test.name }}.in"/><SampleOut src="tests/{{ test.name }}.ans"/></Sample>
{% endfor %}
{% endfor %}

{% for group in groups %}
{% for test in group.tests %}
<Test rank="{{ rank[test.name] }}"{% if not group.all_or_nothing %} points="{{ group.whole_share('CATS') }}"{% endif %} descr="{{ test.case | printable | truncate(100) }}">
  {# The sample may break the limits, and a judge in local mode passes the validator no option that says so. #}
  <In src="tests/{{ test.name }}.in"{% if not group.is_sample %} validate="validator"{% endif %}/>
  <Out src="tests/{{ test.name }}.ans"/>
</Test>
{% endfor %}
<Testset name="{{ group.name }}" comment="{{ say.group(group.name) }}"{% if group.all_or_nothing %} points="{{ group.points }}"{% endif %} tests="{{ ranks(group) }}"/>

{% endfor %}
<Testset name="all_groups" tests="{{ groups | join(',', attribute='name') }}"/>

</Problem>
</CATS>
